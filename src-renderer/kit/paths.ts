/** A path from a folder that it is in. Any other stays whole. */
export function pathFrom(folder: string | null, path: string): string {
  const isWithin = folder && path.startsWith(folder) && /[\\/]/.test(path.charAt(folder.length));
  return isWithin ? path.slice(folder.length + 1) : path;
}
