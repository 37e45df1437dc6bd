// The socket to the house. It reconnects for ever.

const SILENCE_MS = 45_000;
const FIRST_RETRY_MS = 500;
export const LONGEST_RETRY_MS = 4000;

export class Feed {
  constructor({ monitor, standby }) {
    Object.assign(this, { monitor, standby });
    this.retryMs = FIRST_RETRY_MS;
    // Only `livehouse broadcast` starts a page on standby.
    this.captured = standby || "obsstudio" in window || new URLSearchParams(location.search).get("on_air") === "1";
    document.addEventListener("visibilitychange", () => this.tellIfOnAir());
    addEventListener("obsSourceActiveChanged", ({ detail }) => this.setStandby(!detail.active));
  }

  listen(onMessage, onLost) {
    const address = new URL(this.monitor ? "ws?monitor=1" : "ws", location.href);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    let watchdog;
    // A dead peer never answers a close, so the next attempt does not wait for one.
    const giveUp = () => {
      clearTimeout(watchdog);
      socket.onmessage = socket.onclose = null;
      socket.close();
      onLost();
      setTimeout(() => this.listen(onMessage, onLost), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    };
    const expectMore = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(giveUp, SILENCE_MS);
    };
    socket.onclose = giveUp;
    socket.onmessage = ({ data }) => {
      expectMore();
      this.retryMs = FIRST_RETRY_MS;
      const message = JSON.parse(data);
      onMessage(message);
      if (message.type !== "hello") return;
      this.rehearsal = message.mode !== "production";
      this.tellIfOnAir();
    };
    this.socket = socket;
    expectMore();
  }

  // On standby the page plays on, but the house does not count it as a screen, and so owes what was paid for.
  setStandby(standby) {
    this.standby = Boolean(standby);
    this.tellIfOnAir();
  }

  // A live house takes a plain tab for the operator's, having a look. In a rehearsal it is all the audience.
  tellIfOnAir() {
    const onAir = Boolean(this.captured || this.rehearsal) && !this.standby && !document.hidden;
    this.report({ type: "screen", on_air: onAir });
  }

  report(message) {
    if (!this.monitor && this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }
}
