kdlab_bundle(experiments)
kdlab_bundle(datasets/sample)
kdlab_bundle(framework/encoder/tiny-random)
