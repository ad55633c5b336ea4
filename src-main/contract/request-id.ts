export const REQUEST_ID = /^req_[0-9A-Za-z]{1,64}$/;

/** The request whose card a route names, if it names nothing more. */
export function requestOfRoute(route: string): string | undefined {
  const id = /^\/requests\/(.*)$/.exec(route)?.[1];
  return id && REQUEST_ID.test(id) ? id : undefined;
}
