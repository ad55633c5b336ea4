/** The store cannot be used, and the message says what to do about it. */
export class StoreUnusable extends Error {}
