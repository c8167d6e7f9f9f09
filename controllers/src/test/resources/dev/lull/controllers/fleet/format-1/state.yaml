# The record and the revision that format 1 stores for hub.yaml. Never edit this file.
---
kind: "Secret"
apiVersion: "v1"
metadata:
  name: "lull-2dea15dd0ee7efda2802489e9938ac84-0e958265469e69d19660e48c8490a672-0"
  namespace: "lull-system"
  annotations:
    applied.lull.dev/lull: "6f137c3406f60daa7df4b15cb7ac5d66"
    fleet.lull.dev/state-of: "format-1"
data:
  format: "MQ=="
  gzip: "H4sIAAAAAAAA/52SwU7DMAyG7zyGxbHbtOtuMPWC6IbY4IJ2MKm3FdImctKKqcq746xsVDAE45TI/v1/sZ0W0BaPxK4wFUygGUMCr0WVy32GJTmLiiRUksccPcKkhUrikl4bLtEPxhDCRXvC5SBvUNdRL8Kj9dRU62KToT1tjbmxnnJJVsc3/B2ojUK9Byb/gSsmPAu+1kR+qGuthzk1o/4I5w0xF/lvE/wJlYCzpM6oSIBrTQ4mTy0oXTtPvCBNyhuOLl9CS+Ky02p8Jt1TCtmyscR+168XiNqmb5bJxd5j7SqElahfnKnuYvbQcedrrLyOyeruF1n0WwmM4hxG3Wo+V3TZZml2nd4PprcPi6Wcs6ssDRBWCZgP0+XORuXNYj7bw/ZJj7wh3/E2bOqIhJPL/rbgpv+BpI9w8Q6vWx+uDwMAAA=="
  parts: "MQ=="
type: "fleet.lull.dev/state"
---
kind: "Secret"
apiVersion: "v1"
metadata:
  name: "lull-2dea15dd0ee7efda2802489e9938ac84-record"
  namespace: "lull-system"
  annotations:
    applied.lull.dev/lull: "98f1049464fd0fd4922fc746c858a783"
    fleet.lull.dev/state-of: "format-1"
data:
  format: "MQ=="
  gzip: "H4sIAAAAAAAA/42QQW+EIBCF/8uc3QZRUbi21/bUUzceEEZLVsEAmjTG/1607aa39kSAee97bzaYjboFEBvMbjTq48kMGCIIIE3RqbqsKekYUZyj5LVssNIdImWkhwyCch5PLcpDQ/Y9A4+rCcbZ9H7dwC5Thx5EnoG+OyOvGsqqknFkXOecMYJlo5qSE8lqmpzV+2KPVNe/h9u9zWDCA/MrynbPcbKDsQoTmhLKLjm90OqVElFSURYPeVG/JeSIcjV2ANHLMWAGUk8mRtQgol/waNY7F2dv7Gl/M1Z/VRy8W+bknTzWlOFEwpqnq5XTAX1JR5hlCrBn/xh/dLY3w7Oc4Whmf8TnNnrnJxkvOaQfjb2xJn6vut33TwdKUxLMAQAA"
  parts: "MQ=="
type: "fleet.lull.dev/state"
