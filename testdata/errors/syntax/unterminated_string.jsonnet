{ name: 'web }
