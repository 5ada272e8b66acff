{
  document: std.parseYaml(|||
    # A comment.
    name: café
    scalars: [1, -2.5, true, null, ~, "3", 'it''s']
    base: &base {cpu: 1}
    copy: *base
    items:
      - a: 1
        b:
      - - nested
    literal: |
      one
      two
    folded: >-
      one
      two
  |||),
  stream: std.parseYaml('---\na: 1\n---\n- 2\n'),
  json: std.parseYaml('{"a": [1]}'),
}
