# The bundles and the trusted root in state/ were made with throwaway keys, by tools/harness/sigstore.py.
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: registry.example/shop/web@sha256:4b5e57f6eb2f42b9039b3d1e13929295f231749c510cbe341cd68036d9af97e2
---
apiVersion: v1
kind: Pod
metadata:
  name: fork
spec:
  containers:
    - name: web
      image: registry.example/shop/web@sha256:8d0c7ac992af2f4913b47d425af0fe08dca35d157cbf27e40c203589b983d1fd
