"""The quickest way that we know to get every pair's lag in Python.

Polars parses the file straight to single precision, and scipy correlates each
pair by FFT, at lags of up to half the length. It prints the pairs whose peak
passes lagtop's threshold, then the processor seconds taken since the imports.
"""
import sys
import time

import numpy as np
import polars as pl
import scipy.fft

THRESHOLD = 0.4
# The transforms of this many pairs are taken together, which fills scipy's vectors.
BATCH = 16


def read_channels(path):
    with open(path) as file:
        names = file.readline().strip().split(",")
    table = pl.read_csv(path, schema=dict.fromkeys(names, pl.Float32))
    channels = table.to_numpy(order="fortran", writable=True).T
    for channel in channels:
        channel -= channel.mean()
        channel /= np.sqrt(np.einsum("i,i", channel, channel))
    return channels


def peaks(channels):
    count, rows = channels.shape
    padded = scipy.fft.next_fast_len(rows + rows // 2, real=True)
    spectra = scipy.fft.rfft(channels, padded)
    for first, spectrum in enumerate(spectra):
        reverse = spectrum.conj()
        for start in range(first + 1, count, BATCH):
            curves = scipy.fft.irfft(spectra[start:start + BATCH] * reverse, padded, overwrite_x=True)
            np.abs(curves, out=curves)
            for row, at in enumerate(curves.argmax(axis=1)):
                if curves[row, at] > THRESHOLD:
                    yield first, start + row, at if at <= padded // 2 else at - padded


began = time.process_time()
for first, second, lag in peaks(read_channels(sys.argv[1])):
    print(f"c{first} leads c{second} by {lag}")
print(time.process_time() - began)
