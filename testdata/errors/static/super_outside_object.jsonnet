local f() = super.a;
{ a: f() }
