(* Every claim of Statements.v, in one theorem. check.sh asks Coq what it rests on. *)

Require Import Statements FirstProof Ceiling ShortProof1 ShortProof2 Example.

Theorem proved : everything.
Proof.
  refine (conj K_theorem (conj example_theorem _)). intros run assumed.
  exact (conj U0_theorem (conj U1_theorem (conj U2_theorem (conj U3_theorem
        (conj A1_theorem A2_theorem))))).
Qed.
