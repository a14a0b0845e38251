apiVersion: v2
name: usher
description: ValidatingAdmissionPolicies and image policies, enforced by an admission webhook
type: application
version: 0.2.0
appVersion: 0.2.0
