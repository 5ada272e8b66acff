{
  unit: (import '../shapes.libsonnet').unit,
  note: importstr 'note.txt',
  back:: import '../code.jsonnet',
}
