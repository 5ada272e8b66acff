local port = 80;
{
  a: prot,
  hidden:: missing,
  uncalled(x, x):: super.a + port,
  a: 2,
}
+ self
