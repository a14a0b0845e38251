apiVersion: policies.kyverno.io/v1
kind: ImageValidatingPolicy
metadata:
  name: built-by-us
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}
  matchImageReferences:
    - glob: registry.example/shop/*
  attestors:
    - name: ci
      cosign:
        keyless:
          identities:
            - issuer: https://token.actions.githubusercontent.com
              subjectRegExp: ^https://github\.com/shop/[^/]+/\.github/workflows/release\.yml@refs/heads/main$
  attestations:
    - name: provenance
      intoto: {type: "https://slsa.dev/provenance/v1"}
  validations:
    - expression: >-
        (images.containers + images.initContainers + images.ephemeralContainers).all(image,
          verifyAttestationSignatures(image, attestations.provenance, [attestors.ci]) > 0 &&
          extractPayload(image, attestations.provenance).predicate.buildDefinition
            .externalParameters.workflow.repository.startsWith('https://github.com/shop/'))
      message: images must be built by our workflow, from our repository
