// Columns count bytes, as in go-jsonnet.
{ 'größe': error { reason: 'zu groß' } }
