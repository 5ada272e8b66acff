{
  ini: std.manifestIni({ main: { a: 1 }, sections: { empty: {}, hosts: { ip: ['x', 'y'], on: true } } }),
  ini_without_main: std.manifestIni({ sections: { s: { k: 'v' } } }),
  python: std.manifestPython({ b: [true, false, null], a: 'é\n', c: {}, d: 0.5 }),
  python_vars: std.manifestPythonVars({ b: [1], a: null }),
  xml: std.manifestXmlJsonml(['p', { id: 'a', n: 1 }, 'text ', ['br'], ['b', {}, 'bold']]),
}
