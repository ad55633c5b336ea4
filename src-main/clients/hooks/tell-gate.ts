import { connect } from 'node:net';
import type { Hello, ToGate } from '../../contract/gate-messages';
import { encodeFrame } from '../../system/gate-frames';
import type { Home } from '../../system/home';

/** Hands the gate news that needs no answer. It is not worth starting the app for, so it may be lost. */
export function tellGate(home: Home, hello: Hello, news: ToGate): Promise<void> {
  return new Promise((done) => {
    // The gate closes its end once it has read this, so the client's next event cannot overtake it.
    connect(home.socket)
      .on('error', () => {})
      .on('close', () => done())
      .resume()
      .end(`${encodeFrame(hello)}\n${encodeFrame(news)}\n`);
  });
}
