// The records are read long after the texts that they came from were dropped.
local records = [{ id: i, tags: ['tag-' + i, std.repeat('x', 40)] } for i in std.range(1, 400)];
local parsed = [parse(std.toString(records)) for parse in [std.parseJson, std.parseYaml]];
local churn() = std.length(std.range(1, 10000)) > 0;
std.md5(std.join(' ', [
  record.id + ':' + std.join('+', record.tags)
  for document in parsed
  for record in document
  if churn()
]))
