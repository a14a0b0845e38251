# As `gcloud container binauthz policy export` prints it. The attestor and the attestation beside it
# were made by `usher attest`, with an example key that was then discarded.
name: projects/shop/policy
globalPolicyEvaluationMode: ENABLE
admissionWhitelistPatterns:
- namePattern: registry.example.com/tools/*
defaultAdmissionRule:
  evaluationMode: REQUIRE_ATTESTATION
  enforcementMode: ENFORCED_BLOCK_AND_AUDIT_LOG
  requireAttestationsBy:
  - projects/shop/attestors/build
