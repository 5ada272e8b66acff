{ name: 'web', [self.name]: 1 }
