// What is done to a service, and how to tell that the service is only a stand-in on this machine.
import { urlHost } from '../../syntax/addresses';
import type { Act } from '../effect';
import type { Step } from '../shell/step';
import { anyOf, settingsOf } from './entry';

export const CHANGES_SERVICE: Act = {
  kind: 'service',
  says: 'changes infrastructure or what a service stores',
};

export const DELETES_FROM_SERVICE: Act = {
  kind: 'service',
  says: 'deletes or disables something in a service',
  hazard: { kind: 'service-delete', title: 'Deletes from a service' },
};

const STAND_IN = anyOf([
  '--{,kube-}context={kind-*,k3d-*,minikube,docker-desktop,rancher-desktop,orbstack,colima}',
  '--local',
]);

export function isLoopback(url: string): boolean {
  return /^(localhost|127\.0\.0\.1|\[::1\]|0\.0\.0\.0)$/.test(urlHost(url.replace(/^:/, 'localhost:')) ?? '');
}

export function namesAStandIn(step: Step): boolean {
  return settingsOf(step).some(
    (setting) => STAND_IN.test(setting) || isLoopback(/^--endpoint-url=(.*)/.exec(setting)?.[1] ?? ''),
  );
}
