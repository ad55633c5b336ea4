import { printableLine } from '../../syntax/printable';

export const printLine = (line: string): void => console.log(printableLine(line));

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));
