{
  script: |||
    echo hello
  ,
}
