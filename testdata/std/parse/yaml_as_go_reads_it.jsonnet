// go-jsonnet's YAML library departs from the specification in each of these.
{
  tag_takes_the_comma: std.parseYaml('{ regions: [!Ref, east, west] }'),
  text_after_the_root: std.parseYaml('{ a: 1 }\n{ b: 2 }'),
  unindented_block_scalar: std.parseYaml('|\ntext'),
  unindented_brackets_beside_an_anchor: std.parseYaml('a: &x 1\nb: [\n*x,\n2\n]'),
  merge_overrides_the_keys_above: std.parseYaml('a: 1\n<<: { a: 2, b: 2 }\nb: 3'),
  comment_is_a_document: std.parseYaml('# licence\n---\na: 1\n---\n'),
  last_line_is_ended: std.parseYaml('a: |\n  text'),
  next_line_is_a_break: std.parseYaml('a: 1\u0085b: 2'),
}
