// Answers the tests, one JSON line each way: [whom, method, ...arguments].
const readline = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");
const { LiveSet } = require("./live_set");
const { Device } = require("./max");
const { Network } = require("./network");

const devices = [];
const parts = {
  host: {
    open(port, song, network) {
      Object.assign(parts, { set: new LiveSet(song), network: new Network(port, network) });
    },

    load(patcher, scripts, trackId, { stored, random, inRack }) {
      const id = parts.set.addDevice(trackId, inRack);
      const device = new Device(patcher, scripts, { set: parts.set, network: parts.network, id, random });
      devices.push((parts[`device${devices.length}`] = device));
      device.load(stored);
      return `device${devices.length - 1}`;
    },

    // Each tenth of a second waits for the server's answers to /transport, unless it is not there to give them.
    async advance(tenths, answered) {
      for (; tenths > 0; tenths--) {
        for (const device of devices) device.runTasks(100);
        await parts.network.drain();
        for (let waits = 0; answered && parts.network.unansweredReports > 0 && waits < 5000; waits++) await sleep(1);
        parts.network.unansweredReports = 0;
      }
    },
  },
};

(async () => {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const [whom, method, ...values] = JSON.parse(line),
      problems = [];
    let result = null;
    try {
      result = (await parts[whom][method](...values)) ?? null;
      do {
        await parts.network.drain();
        for (const device of devices) device.runTasks();
      } while (parts.network.queued);
    } catch (problem) {
      problems.push(problem.stack);
    }
    console.log(
      JSON.stringify({ result, problems: [...problems, ...devices.flatMap((each) => each.problems.splice(0))] }),
    );
  }
  process.exit();
})();
