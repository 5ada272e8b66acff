{
  local port = error 'no port',
  url: 'http://localhost:' + port,
}
