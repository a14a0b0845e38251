- name: built-in-and-aggregated-roles
  state:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: a}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: widgets
      labels: {rbac.authorization.k8s.io/aggregate-to-edit: 'true', part: x}
    rules:
    - apiGroups: [example.com]
      resources: [widgets]
      verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: gathers}
    aggregationRule:
      clusterRoleSelectors:
      - matchExpressions:
        - {key: part, operator: Exists}
    rules:
    - apiGroups: [example.com]
      resources: [gadgets]
      verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: gathers-nothing}
    aggregationRule:
      clusterRoleSelectors:
      - matchExpressions:
        - {key: none, operator: Exists}
    rules:
    - apiGroups: [example.com]
      resources: [gadgets]
      verbs: [get]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: admin, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}
    subjects:
    - {kind: ServiceAccount, name: admin}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: edit, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
    subjects:
    - {kind: ServiceAccount, name: edit}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: view, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects:
    - {kind: ServiceAccount, name: view}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: gathers, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gathers}
    subjects:
    - {kind: ServiceAccount, name: gathers}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: gathers-nothing, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: gathers-nothing}
    subjects:
    - {kind: ServiceAccount, name: gathers-nothing}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: lost, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lost}
    subjects:
    - {kind: ServiceAccount, name: lost}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: writer, namespace: a}
    rules:
    - apiGroups: ['']
      resources: [configmaps]
      verbs: [create]
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: writer, namespace: a}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: writer}
    subjects:
    - {kind: User, name: jane}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: access}
    spec:
      matchConstraints:
        resourceRules:
        - apiGroups: ['']
          apiVersions: [v1]
          operations: [CREATE]
          resources: [configmaps]
      validations:
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group('''').resource(''pods'').namespace(''a'').check(''get'').allowed()',
        message: may not get pods}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group('''').resource(''secrets'').namespace(''a'').check(''get'').allowed()',
        message: may not get secrets}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group(''apps'').resource(''deployments'').namespace(''a'').check(''delete'').allowed()',
        message: may not delete deployments}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group(''rbac.authorization.k8s.io'').resource(''roles'').namespace(''a'').check(''create'').allowed()',
        message: may not create roles}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group(''example.com'').resource(''widgets'').namespace(''a'').check(''get'').allowed()',
        message: may not get widgets}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group(''example.com'').resource(''gadgets'').namespace(''a'').check(''get'').allowed()',
        message: may not get gadgets}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).group(''authorization.k8s.io'').resource(''selfsubjectaccessreviews'').namespace(''a'').check(''create'').allowed()',
        message: may not create selfsubjectaccessreviews}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).path(''/openid/v1/jwks'').check(''get'').allowed()',
        message: may not get /openid/v1/jwks}
      - {expression: 'authorizer.serviceAccount(''a'', object.metadata.name).path(''/healthz'').check(''get'').allowed()',
        message: may not get /healthz}
      - {expression: authorizer.path('/apis/apps').check('get').allowed(), message: the user may not get
          /apis/apps}
      - {expression: authorizer.path('/metrics').check('get').allowed(), message: the user may not get
          /metrics}
      - {expression: '!authorizer.serviceAccount(''a'', object.metadata.name).group('''').resource(''nodes'').namespace(''a'').check(''get'').reason().endsWith(''RBAC:
          role.rbac.authorization.k8s.io "lost" not found'')', message: the role is missing}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: access}
    spec:
      policyName: access
      validationActions: [Warn]
  requests:
  - name: admin
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: admin, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy ''access''
          with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get gadgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
  - name: edit
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: edit, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create roles', 'Validation failed for ValidatingAdmissionPolicy ''access'' with binding
          ''access'': may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get gadgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
  - name: view
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: view, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create roles', 'Validation failed for ValidatingAdmissionPolicy ''access'' with binding
          ''access'': may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not delete deployments', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get gadgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get secrets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get widgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
  - name: gathers
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: gathers, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create roles', 'Validation failed for ValidatingAdmissionPolicy ''access'' with binding
          ''access'': may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not delete deployments', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get gadgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get pods', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get secrets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
  - name: gathers-nothing
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: gathers-nothing, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create roles', 'Validation failed for ValidatingAdmissionPolicy ''access'' with binding
          ''access'': may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not delete deployments', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get pods', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get secrets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get widgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
  - name: lost
    user:
      username: jane
      groups: ['system:authenticated']
    object:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: lost, namespace: a}
    answer:
      allowed: true
      warnings: ['Validation failed for ValidatingAdmissionPolicy ''access'' with binding ''access'':
          may not create roles', 'Validation failed for ValidatingAdmissionPolicy ''access'' with binding
          ''access'': may not create selfsubjectaccessreviews', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not delete deployments', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get /healthz', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get gadgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get pods', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get secrets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': may not get widgets', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the role is missing', 'Validation failed for ValidatingAdmissionPolicy
          ''access'' with binding ''access'': the user may not get /metrics']
