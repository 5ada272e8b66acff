local value = { list: [1, [2, 3], { a: null, b: [] }], map: { empty: {}, text: 'one\ntwo\n' }, line: 'a: "b"' };
local keys = ['plain', 'a-b/c_d.e', 'with space', '', 'true', 'No', 'null', '12', '1.5', '0x1F', '2001-01-01', '-', 'é'];
std.mapWithKey(function(_, text) std.split(text, '\n'), {
  default: std.manifestYamlDoc(value),
  indented_arrays: std.manifestYamlDoc({ a: [1, { b: [2] }] }, indent_array_in_object=true),
  bare_keys: std.manifestYamlDoc({ [k]: 0 for k in keys }, quote_keys=false),
  stream: std.manifestYamlStream([{ a: 1 }, 'two']),
  stream_without_end: std.manifestYamlStream([[1]], c_document_end=false),
  empty_stream: std.manifestYamlStream([]),
})
