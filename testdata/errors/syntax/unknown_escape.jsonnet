{ pattern: 'a\d+' }
