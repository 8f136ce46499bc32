"""What the manual's Python samples take for granted."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

vertices = np.array([[-0.1, 0, 0], [0.1, 0, 0], [0, 0.1, 0]])
faces = np.array([[0, 1, 2]])
width, height = 32, 24
K = np.array([[40.0, 0, 16], [0, 40, 12], [0, 0, 1]])
R = np.eye(3)
t = np.array([0, 0, 1.0])
dask_client = SimpleNamespace(get_executor=lambda **_: ThreadPoolExecutor(2))
