KEY = "viviiix"
