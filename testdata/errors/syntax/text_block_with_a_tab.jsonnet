{
  script: |||
    set -e
	echo hello
  |||,
}
