export interface VisualSettings {
  thresholdPercent: number;
  /** The difference in one colour channel, 0 to 255, up to which two pixels count as equal. */
  tolerance: number;
  fullPage: boolean;
  mask: string[];
}
