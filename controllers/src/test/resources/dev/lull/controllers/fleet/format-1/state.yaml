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
    applied.lull.dev/lull: "fd54cad6502c383906ec686b39039e24"
    fleet.lull.dev/state-of: "format-1"
data:
  format: "MQ=="
  gzip: "H4sIAAAAAAAA/42QzW6EIBSF3+WunQYRQdy223bVVSez4OcyJaNgFE0a47sXbTvprl0R4N5zvnNWGLy5TdCuMMTOm48nf8UpQQukqbQRTFCiOTFSopJCNVhbjUg5cVDAZOKIxy6qfYdsWwEjLn7yMeT38wph7jWO0JYF2LsyyrqhvGZcIpe2lJwTZI1pmCSKC5qVzfscdqrz38OX7VJAj7vNL5T1znF4Tz4YzNaUUH4q6YnWr5S0jLaseigr8ZYtO1SLD1doneomLEDZ3qeEFto0zrgnczGmYfThkL/5YL8iXsc4D1k7ayyZ4bCEpczXoPrd9CUf06AywFb8Y/wxBuevz2qAPVn4WT7acHHsVTqVkH8sOh98+q76kgEn7NCkuPcA1jihhamEpii1qyvGKuZ0LTXD3KWB7RNo6h3++wEAAA=="
  parts: "MQ=="
type: "fleet.lull.dev/state"
