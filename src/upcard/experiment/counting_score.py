def counting_figures(*a):
    raise NotImplementedError
