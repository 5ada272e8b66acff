// A policy and its binding. `validations` may be plain expressions.
function(name, validations, resources=['*'], spec={}, binding={}, action='Deny')
  local object(kind) = { apiVersion: 'admissionregistration.k8s.io/v1', kind: kind, metadata: { name: name } };
  local rule = { apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE'], resources: resources };
  [
    object('ValidatingAdmissionPolicy') { spec: {
      matchConstraints: { resourceRules: [rule] },
      validations: [if std.isString(one) then { expression: one } else one for one in validations],
    } + spec },
    object('ValidatingAdmissionPolicyBinding') { spec: { policyName: name, validationActions: [action] } + binding },
  ]
