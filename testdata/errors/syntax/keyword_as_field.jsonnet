{ error: 'not found' }
