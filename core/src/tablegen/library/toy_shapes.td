// In the tutorial, C++ gives an op's result its shape through this. Here the op's `meaning` does.
def ShapeInferenceOpInterface : _Interface;
