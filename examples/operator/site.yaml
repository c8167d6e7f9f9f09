apiVersion: example.com/v1
kind: Site
metadata:
  name: hello
spec:
  replicas: 2
  login: true
  pages:
    index.html: <h1>Hello</h1>
    about.html: <h1>About</h1>
