{
  object(kind, name, apiVersion='v1'): { apiVersion: apiVersion, kind: kind, metadata: { name: name } },
  in_(namespace): { metadata+: { namespace: namespace } },
  annotated(annotations): { metadata+: { annotations+: annotations } },
}
