# Admitted: one image is attested, and a pattern exempts the other.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: registry.example.com/shop/web@sha256:4ded89b3f9f03689b7032b92a091e742e1205e2a54277e52b32498d9fcdf3642
      - name: proxy
        image: registry.example.com/tools/proxy:2.1
---
# Its Pods are denied: a tag cannot be attested.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: canary
spec:
  selector:
    matchLabels: {app: canary}
  template:
    metadata:
      labels: {app: canary}
    spec:
      containers:
      - name: web
        image: registry.example.com/shop/web:latest
