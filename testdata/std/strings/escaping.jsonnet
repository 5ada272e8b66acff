local text = 'it\'s "$5" <b>&</b> \\ é\n\u0001';
{
  bash: std.escapeStringBash(text),
  dollars: std.escapeStringDollars(text),
  json: std.escapeStringJson(text),
  python: std.escapeStringPython(text),
  xml: std.escapeStringXML(text),
  not_a_string: [std.escapeStringBash(1), std.escapeStringDollars(['$']), std.escapeStringXML({ a: '<' })],
}
