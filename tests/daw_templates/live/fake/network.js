// udpsend and udpreceive on real loopback sockets, with Max's limits and with faults on request.
const assert = require("node:assert");
const dgram = require("node:dgram");

const padded = (text) => Buffer.concat([Buffer.from(text)], (Buffer.byteLength(text) + 4) & ~3);

function encode([address, ...atoms], wholeAsFloat) {
  const tags = atoms.map((atom) =>
    typeof atom === "string" ? "s" : Number.isInteger(atom) && !wholeAsFloat ? "i" : "f",
  );
  return Buffer.concat([
    padded(address),
    padded(`,${tags.join("")}`),
    ...atoms.map((atom, n) => {
      if (tags[n] === "s") return padded(atom);
      const word = Buffer.alloc(4);
      word[tags[n] === "i" ? "writeInt32BE" : "writeFloatBE"](atom);
      return word;
    }),
  ]);
}

function decode(packet) {
  let at = 0;
  const text = () => {
    const end = packet.indexOf(0, at),
      found = packet.toString("utf8", at, end);
    at = (end + 4) & ~3;
    return found;
  };
  const readers = { s: text, i: () => packet.readInt32BE((at += 4) - 4), f: () => packet.readFloatBE((at += 4) - 4) };
  return [text(), ...[...text().slice(1)].map((tag) => readers[tag]())];
}

class Network {
  constructor(serverPort, { wholeAsFloat = false } = {}) {
    Object.assign(this, {
      serverPort,
      wholeAsFloat,
      sent: [],
      received: [],
      faults: [],
      held: [],
      listeners: new Map(),
    });
    Object.assign(this, {
      unansweredReports: 0,
      queued: 0,
      sending: Promise.resolve(),
      sender: dgram.createSocket("udp4"),
    });
    this.sender.bind(0, "127.0.0.1"); // what comes back to this socket is lost, as in Max
  }

  // {way: "in" or "out", action: "drop", "twice" or "hold"}, and optionally address, index (of a chunk) and times.
  fault(rule) {
    this.faults.push({ times: Infinity, ...rule });
  }

  // Ends the faults, and delivers what was held, last first if `reversed`.
  mend(reversed = false) {
    const held = this.held.splice(0);
    this.faults = [];
    for (const deliver of reversed ? held.reverse() : held) deliver();
  }

  pass(way, message, deliver) {
    const rule = this.faults.find(
      (each) =>
        each.way === way &&
        each.times > 0 &&
        (each.address ?? message[0]) === message[0] &&
        (each.index ?? message[2]) === message[2],
    );
    if (rule) rule.times -= 1;
    if (rule?.action === "hold") this.held.push(deliver);
    for (let n = { drop: 0, hold: 0, twice: 2 }[rule?.action] ?? 1; n > 0; n--) deliver();
  }

  // Of two objects on one port, only the first receives, and the second is not told.
  listen(owner, port, receive) {
    for (const [old, listener] of this.listeners) {
      if (listener.owner === owner && old !== port) (this.listeners.delete(old), listener.socket.close());
    }
    if (this.listeners.has(port)) return;
    const socket = dgram.createSocket({ type: "udp4", recvBufferSize: 2 ** 22 });
    const bound = new Promise((resolve) => {
      socket
        .on("error", () => resolve(false))
        .on("close", () => resolve(false))
        .bind(port, "127.0.0.1", () => resolve(true));
    });
    socket.on("message", (packet) => {
      const message = decode(packet);
      if (message[1].endsWith("-transport")) this.unansweredReports -= 1;
      this.received.push(message);
      this.pass("in", message, () => receive(message));
    });
    this.listeners.set(port, { owner, socket, bound, receive });
  }

  // As if another program had sent it to this device.
  inject(message) {
    for (const { receive } of this.listeners.values()) receive(message);
  }

  send(host, port, message) {
    const packet = encode(message, this.wholeAsFloat),
      named = message.indexOf("reply_port");
    assert.deepEqual([host, port], ["127.0.0.1", this.serverPort]);
    assert(packet.length <= 5096 && message.length <= 250, `${message[0]} is too large for udpsend`);
    assert(message[0] === "/notes" ? packet.length <= 1400 : named > 0, "an oversized chunk, or no reply port");
    assert(++this.queued <= 512, "udpsend's queue overflowed");
    this.sent.push(message);
    this.pass("out", message, () => {
      this.sending = this.sending.then(async () => {
        // Never have the server answer to a port that some other program holds.
        if (named > 0 && !(await this.listeners.get(message[named + 1])?.bound)) return;
        if (message[0] === "/transport") this.unansweredReports += 1;
        await new Promise((resolve) => this.sender.send(packet, port, host, resolve));
      });
    });
  }

  async drain() {
    await this.sending;
    this.queued = 0;
  }

  log(way) {
    return this[way];
  }
}

module.exports = { Network };
