{ face: 'smile \ud83d!' }
