{
  spec: {
    containers: [
      { image: 'web' },
      { image: error 'image is required' },
    ],
  },
}
