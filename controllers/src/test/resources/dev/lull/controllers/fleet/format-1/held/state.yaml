# The record and the revisions that format 1 stores for hub.yaml. Never edit this file.
---
kind: Secret
apiVersion: v1
metadata:
  name: lull-d41a12593a5ac8c97414e8d129133a89-24d562135f80037e91182a0ed0280e0e-0
  namespace: lull-system
  annotations:
    applied.lull.dev/lull: 6c0fc0f0821242f48156bc381528b3d1
    fleet.lull.dev/state-of: format-1-held
data:
  format: MQ==
  gzip: H4sIAAAAAAAA/51UwW7aQBC99zNW7Q0HaNUeuCWEtGqBoACVqorDYA9m27V3tbt2sCz/e2dssJyEVLQne2d257158zSlACO/o3VSp2Ik8qHoid8yjeh/Dgk6AyFSKEEPEXgQo1KkFKf0TtsEfDAM9qgiUVVvyjOlTm9yUBk/2mdbUbUIY53uZDwDcx4hrNOUS1sm/wk7vBw0stoYjP4RFYxx/a54t2iULhJM/XmYR9z+HaInnMGQXxirY4vO3SJESqa4RBImcmL0aTDoCUtAMgQ6DvmQS2b0RTqvbTGVifSUoGsOFYYU44IEE+6nsEXl+Ejcj4QqRvUWPMYFZ6xWBBivDZHH5uVhmdmY6b7/+I47g8M6hRykgq06hamKLwyfHp4U4DgmRp2KdVRRr7E5akAde6DeLd35WQqZQE1iCzyo+rTIlFpokoKYi2v1CIU7CtyqTSLqzIZY4yjWpv4LTdZYpOZnE5mCJw1nJDnXBb+ndD/CvN/JBkqzM8/cP3G4kyRItSEzpq4NjlXm6M2dtM43jDxY/5K3C/cYZQrt/OhK3EGmfNDG+Q6GmZW+IEN7PNCcy6cNfLZkrAVaqaPWMh8GVfXSvTuF6K8UKXjFbXZ9fJ+jtTJ6ZQdYjLnChUa+/BEpQ002sw4byZYdAz8LrahnvrshrF9Opwv294l4U0SzqSDiyuY0UGql3yyIXrso3pazyexm8hCMp+vlir7T65vJNPg2+RE0tKt6pPpYfNXY/Ovyfl6D1kmaaIy+wY2tzhhanF0/z/dc3t1i1YYG9QdXO8ybnwUAAA==
  parts: MQ==
type: fleet.lull.dev/state
---
kind: Secret
apiVersion: v1
metadata:
  name: lull-d41a12593a5ac8c97414e8d129133a89-bb62c6f132b1368ef6051687d63cca42-0
  namespace: lull-system
  annotations:
    applied.lull.dev/lull: 38fdb3402150a7dfc2e0256c64e1ed72
    fleet.lull.dev/state-of: format-1-held
data:
  format: MQ==
  gzip: H4sIAAAAAAAA/41UTW/aQBC992es2hsO0Ko95JYQ0qoFggJUqioOg3cw2669q/1wsCz/98za2HIS0uaEd77em7ePLRlo8RONFSpjlywfswH7KzJO3wtI0WqIkUIpOuDggF2WLKM4pffKpOCicXRAyVlVvSvPjGp7cpA+NB38jlUdwkRle5HMQZ9HiOs05bKOyf9hQWs77K9xg1qqIsXMnUd5wN2/IQbMaoxDhzYqMWjtDQKXIsMVEkVu2eWX0WjADAGJGOg4DodcBEbfhHXKFDORCkcJKrMoMaZYGEgw8WEGO5Q2HIn7iVAVUJ0Bh0kRMkZJAkw2mshj03lceZMEuh8/fwibwXGTQQ5Cwk62YZriCh1O908GhDimWrbDeqrI19icNKCNHdDuhmp+l0ykUJPYAScS9WnppVwqkoKYsyv5AIU9CdypTSIqb2KscWTQpv6KtaeScY3n0KQiA0cazknyMBfcgdJDjvmwl42kCh45U99yuBUkSLUlN2a2C06kt9RzK4x1DSMHxr3kbeMDci/RLJoFOO7BSxd18VCDsTfCFeRnh0e65/LpAl8NGWuJRijeWebTqKpeuncvEd2FJAUvwpp9H9/laIzgr/wbDSZhwhuN/PYmUoaWbO46biRb9Qz8LLSmnUPtlrD+WJUtg79b4s0QFUwFPEzW7YXSKsPmhRh0L8X7cj6dX0/vo8lss1rT7+zqejqLfkx/RQ3tqr5SdRq+bmz+fXW3qEHrJN1ogq7BTYzyAZqdfX2evzh5/xmrtnRRj0E9TfMpBQAA
  parts: MQ==
type: fleet.lull.dev/state
---
kind: Secret
apiVersion: v1
metadata:
  name: lull-d41a12593a5ac8c97414e8d129133a89-cb007edc4e60b8d4f8d185daee8ff9b5-0
  namespace: lull-system
  annotations:
    applied.lull.dev/lull: d2707ae0652b5eec43f56636741d8534
    fleet.lull.dev/state-of: format-1-held
data:
  format: MQ==
  gzip: H4sIAAAAAAAA/51UwW7aQBC99zNW7Q0HaNUeuCWEtGqBoACVqorDYA9m27V3tbt2sCz/e2dssJyEVLQne2d257158zSlACO/o3VSp2Ik8qHoid8yjeh/Dgk6AyFSKEEPEXgQo1KkFKf0TtsEfDAM9qgiUVVvyjOlTm9yUBk/2mdbUbUIY53uZDwDcx4hrNOUS1sm/wk7vBw0stoYjP4RFYxx/a54t2iULhJM/XmYR9z+HaInnMGQXxirY4vO3SJESqa4RBImcmL0aTDoCUtAMgQ6DvmQS2b0RTqvbTGVifSUoGsOFYYU44IEE+6nsEXl+Ejcj4QqRvUWPMYFZ6xWBBivDZHH5uVhmdmY6b7/+I47g8M6hRykgq06hamKLwyfHp4U4DgmRp2KdVRRr7E5akAde6DeLd35WQqZQE0i1ponVR8XmVILTVoQdXGtHqFwR4VbuUlFndkQayDF4tR/ockaj9QEbSJT8CTijDTnuuD3lO5HmPc72UBptuaZ+ycOd5IUqTbkxtS1wbHKHL25k9b5hpEH61/yduEeo0yhnR9tiTvIlA/aON/BMLPSF+RojwcadPm0gc+WnLVAK3XUeubDoKpe2nenEP2VIgWvuM2uke9ztFZGrywBizFXuNDJlz8iZajJZthhI9my4+BnoRX1zHc3hPXL6XTBBj8Rb4podhVEXNmcBkqt9JsN0Ws3xdtyNpndTB6C8XS9XNF3en0zmQbfJj+ChnZVj1Qfi68an39d3s9r0DpJE43RN7ix1RlDi7P75/miy7trrNrQoP4ANm4WraAFAAA=
  parts: MQ==
type: fleet.lull.dev/state
---
kind: Secret
apiVersion: v1
metadata:
  name: lull-d41a12593a5ac8c97414e8d129133a89-record
  namespace: lull-system
  annotations:
    applied.lull.dev/lull: 4a8f8eb4f210554c874f14034be69828
    fleet.lull.dev/state-of: format-1-held
data:
  format: MQ==
  gzip: H4sIAAAAAAAA/42STXPbIBCG/8ue5QwLEiBdk2t7yqkZHxAsNhMJNJLsmYxH/73gNql9aN0TMLz7Pvt1gSnY9wW6C0xpCPbjJRxoWaGD1tVNzXrnFIq+1662QvmmEQaV4R4bqGCxaaZrLJkSwyqIaV6P+bZtFcx0DktIMSveLhBPY08zdFiB+2TYnjFFztYkWUF47VA3zhBp79u+MOzxFEt+b4/F+636g+E3GF67RnIUjdeMCUUtouaGkWNcM2J0h3kovsOIG0zfS26lR8F7FFKTl6xBqZWTwlpT8zvMQ/F+21cwUsHctPjy1dUrewnRUqmQcblDvuPtK6qOq65pnxTWPzJyIHMO8QCdN8NCFRg3hnUlB906n2j7GtmtM/7bmWn2H87Z2qe0TnOI18TfQ3S/VuEwp9OUvbPHOVd3RcIZ8zOasUC/52OZTE6g9Pqh/DlFHw7fzHQnN9O0/DXkhaYhfYyUUyt9jp/A62x8mkez7nB3pMFB/nbkQwzr713OCwALDWTXVEYDhlrGOLPcKiVQeOSSUSucslzXWjrYfgKB7lQ4ZgMAAA==
  parts: MQ==
type: fleet.lull.dev/state
