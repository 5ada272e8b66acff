{
  query: 'sum(
    up{job=~"api\.v1"}
  )',
}
