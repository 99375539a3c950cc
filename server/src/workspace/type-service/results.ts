// The results of the line protocol. Paths are root-relative; lines count from 1, and characters from 0.
import type { Fact, Marker, Severity } from '../../checks';

export interface PlaceRecord {
  file: string;
  line: number;
}

export interface DiagnosticRecord extends PlaceRecord {
  code: number;
  category: string;
  message: string;
  character: number;
}

export interface ValidateResult {
  diagnostics: DiagnosticRecord[];
  conform_findings: {
    rule: string;
    message: string;
    line: number;
    character: number;
    severity: Severity;
    baselined: boolean;
    fingerprint: string;
  }[];
  ignored: number;
  facts: Fact[];
  markers: Marker[];
  degraded: boolean;
  unchecked?: string;
  /** Empty for a component, which no compiler reads. */
  ts_version: string;
  config_file: string | null;
}

export interface SymbolRecord {
  name: string;
  kind: string;
  type_text: string;
}

export interface ScopeResult {
  symbols: SymbolRecord[];
  cell: string | null;
  seam_file: string | null;
  branded: { name: string; base: string; seam: string; heuristic: boolean }[];
}

export interface CompleteResult {
  entries: (SymbolRecord & { unsafe: boolean; reason?: string })[];
  truncated: boolean;
}

export interface TypeResult {
  display: string;
  documentation: string;
  brand?: {
    name: string;
    base: string;
    heuristic: boolean;
    declared: PlaceRecord | null;
    makers: (PlaceRecord & { name: string })[];
  };
}
