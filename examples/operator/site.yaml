apiVersion: example.com/v1
kind: Site
metadata:
  name: hello
spec:
  replicas: 2
  html: <h1>Hello</h1>
