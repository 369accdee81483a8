"""The server's limits. Each is far above what a producer brings; docs/protocol.md lists them."""

FRAME_BYTES = 2**20  # one TCP frame; a UDP datagram is bounded by its own 64 kB
BUNDLE_DEPTH = 8
ID_CHARACTERS = 128
CHUNKS = 8192
PARTS = 64
CONNECTIONS = 64
QUEUED = 256
QUEUED_PER_CLIENT = 64
UNFINISHED_REQUESTS = 1024
UNFINISHED_BYTES = 32 * 2**20
UNSENT_BYTES = 32 * 2**20  # for one TCP client that does not read
KEPT_BYTES = 128 * 2**20
KEPT_SECONDS = 600
SLOTS = 16
