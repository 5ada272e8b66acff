{ a: super.a }
