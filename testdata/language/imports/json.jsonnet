local data = import 'data.json';
{
  whole: data,
  as_a_parent: (data + { limits+: { cpu: super.cpu * 2 } }).limits,
  as_a_child: ({ name:: 'hidden', label: self.name } + data).label,
  same_as_parsed: data == std.parseJson(importstr 'data.json'),
  // A .json file is still Jsonnet.
  not_really_json: import 'relaxed.json',
}
